/** The first byte that callers may use. They lay out everything above it. */
export function heapBase(): usize {
  return __heap_base;
}
