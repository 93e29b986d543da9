/* Gives each of several runs of a program the same standard input. */
#pragma once

/* What the next run should read from, or -1 after saying why there is nothing. A terminal is simply shared. */
int begin_input(void);
void end_input(int input);
