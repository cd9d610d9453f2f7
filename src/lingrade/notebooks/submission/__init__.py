"""What a student's folder holds: search -> reading -> choice -> folder. `counting` says which work counts."""
