"""The instructor's pages. Each section has a module here and a template in pages/report/; `write` joins them."""
