#pragma once

enum { SUCCESS = 0, FAILURE = 1, WRONG_USAGE = 2 };

/* Each takes the arguments after its own name, and returns the exit status. */
int solve_command(int count, char **arguments);
