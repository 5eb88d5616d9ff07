"""One function for each whole job. They are the Python interface; commands and DVC stages only call them."""
