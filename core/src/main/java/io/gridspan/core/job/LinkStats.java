package io.gridspan.core.job;

import java.util.List;

/** What crossed a link in one direction. */
public record LinkStats(String from, String to, long messages, long payloadBytes, long wireBytes) {
  /** The contents of a statistics file. A site's name holds nothing that JSON would escape. */
  public static String toJson(List<LinkStats> links) {
    StringBuilder json = new StringBuilder("{\"links\": [");
    String separator = "\n";
    for (LinkStats link : links) {
      json.append(separator)
          .append("  {\"from\": \"" + link.from + "\", \"to\": \"" + link.to + "\"")
          .append(", \"messages\": " + link.messages)
          .append(", \"payload_bytes\": " + link.payloadBytes)
          .append(", \"wire_bytes\": " + link.wireBytes + "}");
      separator = ",\n";
    }
    return json.append("\n]}\n").toString();
  }
}
