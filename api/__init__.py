"""What is public: the functions, their results, and the result of a verdict."""
