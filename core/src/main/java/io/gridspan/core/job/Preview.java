package io.gridspan.core.job;

/** The picture that a program may keep in the job folder of rank 0's site, for the job's page. */
public final class Preview {
  public static final String PATH = "preview.png";
  public static final int MAX_BYTES = 16 << 20;

  private Preview() {}
}
