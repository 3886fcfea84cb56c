#pragma once

#include "upsweep/copy.hpp"
#include "upsweep/gather.hpp"
#include "upsweep/histogram.hpp"
#include "upsweep/indirect.hpp"
#include "upsweep/multisplit.hpp"
#include "upsweep/reduce.hpp"
#include "upsweep/runs.hpp"
#include "upsweep/scan.hpp"
#include "upsweep/segmented.hpp"
#include "upsweep/select.hpp"
#include "upsweep/shuffle.hpp"
#include "upsweep/sort.hpp"
#include "upsweep/top_k.hpp"
#include "upsweep/transform.hpp"

/// Every primitive, as X(Name, name). Its header declares NameDescriptor and NameArgs.
#define UPSWEEP_PRIMITIVES(X)                                                                      \
  X(Copy, copy)                                                                                    \
  X(Gather, gather)                                                                                \
  X(Histogram, histogram)                                                                          \
  X(Indirect, indirect)                                                                            \
  X(Multisplit, multisplit)                                                                        \
  X(NthElement, nth_element)                                                                       \
  X(Permutation, permutation)                                                                      \
  X(Reduce, reduce)                                                                                \
  X(ReduceByKey, reduce_by_key)                                                                    \
  X(RunLength, run_length)                                                                         \
  X(Scan, scan)                                                                                    \
  X(Scatter, scatter)                                                                              \
  X(SegmentedReduce, segmented_reduce)                                                             \
  X(SegmentedScan, segmented_scan)                                                                 \
  X(SegmentedSort, segmented_sort)                                                                 \
  X(Select, select)                                                                                \
  X(Shuffle, shuffle)                                                                              \
  X(Sort, sort)                                                                                    \
  X(TopK, top_k)                                                                                   \
  X(Transform, transform)                                                                          \
  X(Unique, unique)
