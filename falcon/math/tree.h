/*
 * Moving through the Falcon tree, from the last leaf to the first. A node of degree m has m/2
 * leaves, and m/2 values that start at a multiple of m/2. Each half of those values belongs to one
 * child.
 */
#ifndef FALCON_TREE_H
#define FALCON_TREE_H

/* Offsets in tree_walk, for the assembly. */
#define WALK_PATH_OFFSET 12

#ifndef __ASSEMBLER__

#include "poly.h"

typedef struct {
    narrow_complex *values;
    uint32_t mirrored; /* 1 in the right half of the tree, where every weight is negated */
    uint32_t logn;
    const weight *path[FALCON_MAX_LOGN + 1]; /* by logm: those of the nodes above the leaf */
    real *diagonal;                          /* of a tree that is built on the way */
} tree_walk;

_Static_assert(sizeof(void *) != 4 || offsetof(tree_walk, path) == WALK_PATH_OFFSET,
               "the assembly knows this offset");

static inline size_t leaves_under(unsigned logm)
{
    return (size_t)1 << (logm - 1);
}

/* The first leaf of the node of degree 2^logm above this leaf. */
static inline size_t node_above(size_t leaf, unsigned logm)
{
    return leaf & ~(leaves_under(logm) - 1);
}

/*
 * poly_ldl on a node of degree 2^logm, 4 or more, and on its descendants: the first children if
 * `mirrored`, and otherwise the second. Those of degree m leave their weights at m/4.
 *
 * The entries must be in poly_ldl's range at every level. A level's results are means of its
 * entries, so they stay between the least and the greatest, but for rounding. That leaves room for
 * any key that passes gram.h's checks: its entries are from 17.5 to 2^23.1.
 */
typedef void tree_ldl_kernel(real *gram, weight *weights, unsigned logm, bool mirrored);

/* Down to the last leaf of the node of degree 2^logm, 4 or more, whose values end at `end`. */
typedef void tree_descend_kernel(narrow_complex *end, unsigned logm);

/*
 * From a sampled leaf to the next: up through the nodes that it completes, across to the first
 * child of the next node, and down to that child's last leaf. Returns the child's logm. From leaf 0
 * it goes up to the root, and stops; the degree may then be 2. It uses only the values of the
 * highest node that it reaches, and the path up to that node.
 */
typedef unsigned tree_advance_kernel(const tree_walk *walk, size_t leaf);

tree_ldl_kernel falcon_tree_ldl_portable, falcon_tree_ldl_asm;
tree_descend_kernel falcon_tree_descend_portable, falcon_tree_descend_asm;
tree_advance_kernel falcon_tree_advance_portable, falcon_tree_advance_asm, falcon_tree_advance_neon;
#define tree_ldl FALCON_WALK_KERNEL(tree_ldl)
#define tree_descend FALCON_WALK_KERNEL(tree_descend)
#define tree_advance FALCON_WALK_OR_NEON_KERNEL(tree_advance)

#endif
#endif
