/* How much of the machine other programs use while something is timed. */
#pragma once

typedef struct {
    double wall, busy, own; /* seconds: busy on the cores that we may use, and our own with our finished children's */
} load_reading;

load_reading read_load(void);

/* The cores' worth that others have taken from us since, on average. 0 if too little to disturb a timing. */
double cores_lost_since(load_reading before);

/* One sentence. */
const char *load_warning(double cores_lost);
