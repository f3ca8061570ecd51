"""The whole workflow, which the library, the command line, the dashboard and the report all use."""
