"""Reading class lists, and telling which student a row of any table is about."""
