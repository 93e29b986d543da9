#pragma once

/* Sends every forwarded name through resolve_forwarded again, so that the profile can count it. */
void unbind_forwarded(void);
