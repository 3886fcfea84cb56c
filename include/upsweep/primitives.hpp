#pragma once

#include "upsweep/copy.hpp"
#include "upsweep/expand.hpp"
#include "upsweep/gather.hpp"
#include "upsweep/histogram.hpp"
#include "upsweep/indirect.hpp"
#include "upsweep/merge.hpp"
#include "upsweep/multisplit.hpp"
#include "upsweep/reduce.hpp"
#include "upsweep/runs.hpp"
#include "upsweep/scan.hpp"
#include "upsweep/scatter_reduce.hpp"
#include "upsweep/search.hpp"
#include "upsweep/segmented.hpp"
#include "upsweep/select.hpp"
#include "upsweep/shuffle.hpp"
#include "upsweep/sort.hpp"
#include "upsweep/top_k.hpp"
#include "upsweep/transform.hpp"

/// Every primitive, as X(Name, name). Its header declares NameDescriptor and NameArgs.
#define UPSWEEP_PRIMITIVES(X)                                                                      \
  X(Copy, copy)                                                                                    \
  X(Expand, expand)                                                                                \
  X(Gather, gather)                                                                                \
  X(Histogram, histogram)                                                                          \
  X(Indirect, indirect)                                                                            \
  X(Merge, merge)                                                                                  \
  X(MergeSort, merge_sort)                                                                         \
  X(Multisplit, multisplit)                                                                        \
  X(NthElement, nth_element)                                                                       \
  X(Permutation, permutation)                                                                      \
  X(Reduce, reduce)                                                                                \
  X(ReduceByKey, reduce_by_key)                                                                    \
  X(RunLength, run_length)                                                                         \
  X(Scan, scan)                                                                                    \
  X(ScanByKey, scan_by_key)                                                                        \
  X(Scatter, scatter)                                                                              \
  X(ScatterReduce, scatter_reduce)                                                                 \
  X(Search, search)                                                                                \
  X(SegmentedReduce, segmented_reduce)                                                             \
  X(SegmentedScan, segmented_scan)                                                                 \
  X(SegmentedSearch, segmented_search)                                                             \
  X(SegmentedSort, segmented_sort)                                                                 \
  X(Select, select)                                                                                \
  X(Shuffle, shuffle)                                                                              \
  X(Sort, sort)                                                                                    \
  X(TopK, top_k)                                                                                   \
  X(Transform, transform)                                                                          \
  X(Unique, unique)
