"""What is seen in a browser: the inspector, the report and the server."""
