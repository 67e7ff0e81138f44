/* A doubly linked queue whose links live inside its items. All zero is an empty list. */
#pragma once

#include <stddef.h>

typedef struct gs_node {
    struct gs_node *next, *previous;
} gs_node;

typedef struct {
    gs_node *first, *last;
} gs_list;

#define GS_ITEM(node, type, member) ((type *)((char *)(node)-offsetof(type, member)))

/* The body may remove the current node, but no other. */
#define GS_LIST_EACH(node, list)                                                                   \
    for (gs_node *node = (list)->first, *after_; node && (after_ = node->next, 1); node = after_)

static inline void gs_list_append(gs_list *list, gs_node *node) {
    *node = (gs_node){.previous = list->last};
    *(list->last ? &list->last->next : &list->first) = node;
    list->last = node;
}

static inline void gs_list_remove(gs_list *list, gs_node *node) {
    *(node->previous ? &node->previous->next : &list->first) = node->next;
    *(node->next ? &node->next->previous : &list->last) = node->previous;
}

static inline gs_node *gs_list_shift(gs_list *list) {
    gs_node *node = list->first;
    if (node) gs_list_remove(list, node);
    return node;
}
