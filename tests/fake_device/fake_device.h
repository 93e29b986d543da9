/* A device in host memory, for a build of the library in which it stands in for every plug-in. */
#pragma once

/* Makes the device's operation with this number fail, counting from 1 at start-up: by refusing, or by being lost
 * for good. 0 makes none fail. */
void fake_device_fail_at(long number, int is_fatal);

void fake_device_fail_now(void); /* for good */
int fake_device_has_failed(void);

/* While it is held, no plug-in gets past opening. A process that exits meanwhile aborts. */
void fake_device_hold_start(int is_held);
int fake_device_is_starting(void);

/* The most that it has had allocated at once, and all that has been copied either way. */
long fake_device_peak_bytes(void);
long fake_device_copied_bytes(void);
long fake_device_unstaged_bytes(void);

/* How often its routines have been waited for, and whether one has not. */
long fake_device_waits(void);
int fake_device_is_busy(void);
