"""Random theorems, judged by the product and by a brute-force evaluator that shares no code with it."""
