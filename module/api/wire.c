// SPDX-License-Identifier: GPL-2.0 OR MIT
#include "api/wire.h"

/* One copy of __kshape_wire_decode(), for callers that read few items. */
const u8 *kshape_wire_decode(const u8 *at, const u8 *end, struct kshape_value *value)
{
	return __kshape_wire_decode(at, end, value);
}
