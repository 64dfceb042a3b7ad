"""Lists of people: a file or a pasted text, then what its columns hold, then the people."""
