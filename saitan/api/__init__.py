"""One file for each public function, and the results that they return."""
