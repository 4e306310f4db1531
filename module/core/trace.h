/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Tracepoints: each change of representation, as it happens. */
#undef TRACE_SYSTEM
#define TRACE_SYSTEM kshape

#if !defined(KSHAPE_CORE_TRACE_H) || defined(TRACE_HEADER_MULTI_READ)
#define KSHAPE_CORE_TRACE_H

#include <linux/tracepoint.h>

#include "core/store.h"

/* Arrays of fixed size, since the macros for strings differ between kernels. */
DECLARE_EVENT_CLASS(kshape_transition,
		    TP_PROTO(const struct kshape_store *store, const struct kshape_event *event),
		    TP_ARGS(store, event),
		    TP_STRUCT__entry(__field(u32, store)
				     __field(u64, id)
				     __array(char, from, KSHAPE_STATE_TEXT)
				     __array(char, to, KSHAPE_STATE_TEXT)
				     __array(char, cause, KSHAPE_STATE_TEXT)
				     __array(char, key, KSHAPE_KEY_TEXT)),
		    TP_fast_assign(__entry->store = store->id;
				   __entry->id = event->id;
				   kshape_state_text(__entry->from, event->from);
				   kshape_state_text(__entry->to, event->to);
				   strscpy_pad(__entry->cause, event->cause, KSHAPE_STATE_TEXT);
				   kshape_event_key_text(__entry->key, event)),
		    TP_printk("store=%u id=%llu from=%s to=%s cause=%s key=%s", __entry->store,
			      __entry->id, __entry->from, __entry->to, __entry->cause,
			      __entry->key));

#define KSHAPE_TRANSITION(name)									\
	DEFINE_EVENT(kshape_transition, name,							\
		     TP_PROTO(const struct kshape_store *store,					\
			      const struct kshape_event *event),				\
		     TP_ARGS(store, event))

KSHAPE_TRANSITION(kshape_rehash);
KSHAPE_TRANSITION(kshape_kind_change);
KSHAPE_TRANSITION(kshape_shape_transition);
KSHAPE_TRANSITION(kshape_field_widen);
KSHAPE_TRANSITION(kshape_dictionary);
KSHAPE_TRANSITION(kshape_cache_state);
KSHAPE_TRANSITION(kshape_tier_up);
KSHAPE_TRANSITION(kshape_deopt);

#endif

#undef TRACE_INCLUDE_PATH
#define TRACE_INCLUDE_PATH core
#undef TRACE_INCLUDE_FILE
#define TRACE_INCLUDE_FILE trace
#include <trace/define_trace.h>
