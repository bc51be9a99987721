"""Where the page and the compiler meet: a local server, or an export with Pyodide in it."""
