/* Root may write anywhere, so a test of permissions acts as nobody for a while. Other users stay who they
 * are. */
#pragma once

enum { NOBODY = 65534 };

void rights_drop(void);
void rights_restore(void);
