#pragma once

/* From now on the profile also sees the routines that wheels keep for themselves. */
void divert_wheels(void);

/* A stub that leads to `ours` if `library`, which holds `theirs`, turns out to have a convention that we can serve.
 * Without `ours` it leads to `theirs`, by way of the profile. */
void *stub_for(const char *name, void *ours, void *theirs, void *library);
