"""The Python interface: data frames in, short tables and plots out. It needs no site."""
