"""Results for people: words, pages, pictures, plots and files."""
