#include "rma/locks.h"

void gs_lock_request(gs_source *source, gs_lock_kind kind) {
    gs_target_side *target = &source->window->target;
    source->wanted = kind;
    source->ticket = ++target->tickets;
    gs_list_append(&target->lock_queue, &source->in_lock_queue);
}

void gs_lock_release(gs_source *source) {
    gs_target_side *target = &source->window->target;
    if (source->wanted) gs_list_remove(&target->lock_queue, &source->in_lock_queue);
    if (source->held == GS_EXCLUSIVE)
        target->has_writer = false;
    else if (source->held)
        target->readers--;
    source->held = source->wanted = GS_UNLOCKED;
}

static gs_source *next_in_turn(const gs_target_side *target) {
    if (target->has_writer || !target->lock_queue.first) return NULL;
    gs_source *first = GS_ITEM(target->lock_queue.first, gs_source, in_lock_queue);
    if (first->wanted != GS_EXCLUSIVE || target->readers == 0) return first;
    GS_LIST_EACH (node, &target->lock_queue) {
        gs_source *later = GS_ITEM(node, gs_source, in_lock_queue);
        if (later->wanted != GS_SHARED_LATE || later->overtaken == first->ticket) continue;
        later->overtaken = first->ticket;
        return later;
    }
    return NULL;
}

gs_source *gs_lock_grant(gs_target_side *target) {
    gs_source *source = next_in_turn(target);
    if (!source) return NULL;
    gs_list_remove(&target->lock_queue, &source->in_lock_queue);
    source->held = source->wanted;
    source->wanted = GS_UNLOCKED;
    if (source->held == GS_EXCLUSIVE)
        target->has_writer = true;
    else
        target->readers++;
    return source;
}
