/* The two types that the helpers share with the OpenCL CTS harness. Where that harness's own headers
 * have come first, their definitions stand. */
#ifndef CLGL_TYPES_H
#define CLGL_TYPES_H

#if !defined(MT19937_H)
/* The state of a generator. It belongs to whoever defines genrand_int32. */
typedef struct _MTdata *MTdata;
#endif

#if !defined(_conversions_h)
/* The type of one element of data. The helpers take those of 8, 16 and 32 bits, but not kBool. */
enum ExplicitTypes {
    kBool = 0,
    kChar = 1,
    kUChar = 2,
    kUnsignedChar = 3,
    kShort = 4,
    kUShort = 5,
    kUnsignedShort = 6,
    kInt = 7,
    kUInt = 8,
    kUnsignedInt = 9,
    kLong = 10,
    kULong = 11,
    kUnsignedLong = 12,
    kFloat = 13,
    kHalf = 14,
    kDouble = 15,
    kNumExplicitTypes = 16
};
typedef enum ExplicitTypes ExplicitType;
#endif

#endif
