package io.gridspan.gateway.connect;

/** Where the service's messages go. Neither method calls back before it returns. */
interface Post {
  void toRank(int endpoint, ConnectMessage message);

  /** The site may be this one. */
  void toSite(int site, ConnectMessage message);
}
