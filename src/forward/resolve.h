#pragma once

/* Sends every forwarded name through resolve_forwarded again, for the profile or because of resident data. */
void unbind_forwarded(void);
