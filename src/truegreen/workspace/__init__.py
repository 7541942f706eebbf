"""Git, private copies of the project, and the processes that run in them."""
