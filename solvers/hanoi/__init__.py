"""What is particular to the Tower of Hanoi: its theorem, its recursion, and GPS."""
