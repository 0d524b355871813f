"""What a puzzle is: the Task, its reduction, and the families. Imports no solver."""
