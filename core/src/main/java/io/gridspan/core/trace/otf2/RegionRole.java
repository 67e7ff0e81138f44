package io.gridspan.core.trace.otf2;

/** What a region does, by which viewers group and colour its calls. */
public enum RegionRole {
  FUNCTION(1),
  CODE(4),
  BARRIER(15),
  ONE_TO_ALL(23),
  ALL_TO_ONE(24),
  ALL_TO_ALL(25),
  OTHER_COLLECTIVE(26),
  FILE_IO(27),
  POINT_TO_POINT(28),
  RMA(29),
  ARTIFICIAL(31);

  final int code;

  RegionRole(int code) {
    this.code = code;
  }
}
