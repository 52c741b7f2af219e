// For a suite with no testBase.h of its own. docs/harness.md is the manual.
#ifndef CLGL_HARNESS_TEST_BASE_H
#define CLGL_HARNESS_TEST_BASE_H

#include "harness/conversions.h"
#include "harness/testHarness.h"
#include "harness/typeWrappers.h"

#include <sys/stat.h>
#include <sys/types.h>

#endif
