#pragma once

/* What the fake's own sharing functions return. */
#define FAKE_NATIVE_CODE (-7777)
