package io.gridspan.portal.guests;

import io.nayuki.qrcodegen.QrCode;

/**
 * A QR code for an SVG image.
 *
 * @param side of the square image in modules, with the blank margin that readers need
 * @param path the dark modules
 */
public record QrPicture(int side, String path) {
  private static final int MARGIN = 4;

  public static QrPicture of(String text) {
    QrCode code = QrCode.encodeText(text, QrCode.Ecc.MEDIUM);
    StringBuilder path = new StringBuilder();
    for (int y = 0; y < code.size; y++) {
      int run = 0;
      // A module beyond the edge counts as light, and so ends the row's last run.
      for (int x = 0; x <= code.size; x++) {
        if (code.getModule(x, y)) {
          run++;
        } else if (run > 0) {
          path.append("M" + (x + MARGIN) + " " + (y + MARGIN) + "v1h-" + run + "v-1z");
          run = 0;
        }
      }
    }
    return new QrPicture(code.size + 2 * MARGIN, path.toString());
  }
}
