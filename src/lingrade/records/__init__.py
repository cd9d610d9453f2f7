"""All that is stored about a class. No other layer knows a path under .lingrade/ or a table of the gradebook.

`store` is the one interface: each kind of record says where it lives, and is read and saved through its class.
`submitted/` and `gradebook/` keep nbgrader's folders and database in step with the records.
`freshness` says whether a result, a mark or an override is out of date.
"""
