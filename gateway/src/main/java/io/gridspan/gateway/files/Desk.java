package io.gridspan.gateway.files;

import io.gridspan.core.job.IoMode;
import io.gridspan.core.job.Sites;
import io.gridspan.gateway.files.cache.CachedFile;
import io.gridspan.gateway.files.cache.Home;
import io.gridspan.gateway.files.cache.Memory;
import io.gridspan.gateway.files.global.GlobalFiles;
import io.gridspan.gateway.files.global.Publications;
import io.gridspan.gateway.files.global.Publisher;
import io.gridspan.gateway.files.proxy.Exports;
import io.gridspan.gateway.files.proxy.FileProxy;
import io.gridspan.gateway.files.staging.Reception;
import io.gridspan.gateway.files.wire.Fault;
import io.gridspan.gateway.files.wire.FileMessage;
import io.gridspan.gateway.files.wire.FileTally;
import io.gridspan.gateway.files.wire.Op;
import io.gridspan.gateway.files.wire.Uplink;
import io.gridspan.gateway.wire.Endpoints;
import io.gridspan.gateway.wire.ProtocolException;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executor;
import java.util.function.Consumer;

/** Gives each file frame to the proxy, to a cached file or to an uplink. It is for one thread. */
final class Desk {
  /** What a desk needs of its gateway. */
  interface Office {
    void send(int endpoint, FileMessage message);

    void say(String line);

    /** Runs tasks that may block, in order. */
    Executor disk();

    /** Runs tasks on the desk's thread. */
    Executor own();
  }

  /** As a home, it stands for the site of the rank that asks. */
  private static final String OWN_SITE = "/";

  private record Key(int home, int file) {}

  private final FileSettings settings;
  private final Sites sites;
  private final int self;
  private final Endpoints endpoints;
  private final Office office;
  private final FileTally tally;
  private final Names names;
  private final FileProxy proxy;
  private final Reception reception;
  private final Memory memory;
  private final GlobalFiles globals;

  /** How often each site has gone. A reply must not reach the successor of the site that asked. */
  private final int[] departures;

  private boolean hasExplainedStay;

  private final Map<Integer, Uplink> uplinks = new HashMap<>();
  private final Map<Key, CachedFile> cached = new HashMap<>();

  Desk(FileSettings settings, Sites sites, int self, Office office, FileTally tally)
      throws IOException {
    this.settings = settings;
    this.sites = sites;
    this.self = self;
    this.office = office;
    this.tally = tally;
    endpoints = new Endpoints(sites);
    names = new Names(settings);
    // An exported folder need exist only at the sites that are a home.
    Exports exports =
        new Exports(
            settings.directory(),
            settings.exports().stream().filter(folder -> folder.toFile().exists()).toList());
    proxy = new FileProxy(self, sites.name(self), exports, tally, office.disk(), office.own());
    reception = new Reception(sites, self, exports, settings.stageOut(), office::say);
    memory =
        new Memory(
            Long.getLong("gridspan.files.memory", Memory.USUAL_BYTES),
            settings.scratch(),
            office::say);
    Publications published = settings.published();
    globals =
        new GlobalFiles(
            sites,
            self,
            published.patience(),
            new Publisher(published, sites, self, tally, office.disk(), office.own()),
            (site, request, onReply) -> uplink(site).ask(request, onReply),
            System::nanoTime,
            office::say);
    departures = new int[sites.count()];
  }

  void onLinkUp(int site) {
    failRequestsTo(site);
    globals.onLinkUp(site);
  }

  void onSiteGone(int site) {
    departures[site]++;
    globals.onSiteGone(site);
    failRequestsTo(site);
  }

  void afterRanks(Runnable onUnneeded) {
    globals.afterRanks(onUnneeded);
  }

  GlobalFiles globals() {
    return globals;
  }

  Reception reception() {
    return reception;
  }

  Uplink uplink(int site) {
    return uplinks.computeIfAbsent(
        site, unused -> new Uplink(request -> sendTo(site, request), System::nanoTime));
  }

  void onMessage(int source, FileMessage message) {
    int site = endpoints.siteOf(source);
    int id = message.id();
    int element = message.element();
    int departed = departures[site];
    if (departed > 0 && !globals.isLinked(site)) {
      return;
    }
    Consumer<FileMessage> reply =
        answer -> {
          if (departures[site] == departed) {
            office.send(source, answer.id(id).element(element));
          }
        };
    if (site == self) {
      try {
        fromRank(source, message, reply);
      } catch (Fault fault) {
        reply.accept(FileMessage.failure(fault));
      }
    } else if (message.op.isReply()) {
      uplink(site).onReply(message);
    } else if (GlobalFiles.takes(message)) {
      globals.fromSite(site, message, reply);
    } else if (Reception.takes(message)) {
      reception.handle(site, message, reply);
    } else {
      proxy.handle(site, message, reply);
    }
  }

  /** Does what is due, and returns in how many nanoseconds more will be, at most the given ones. */
  long advance(long longestNs) {
    memory.trim();
    globals.advance();
    if (!hasExplainedStay) {
      globals.reasonToStay().ifPresent(this::explainStay);
    }
    uplinks.values().forEach(Uplink::advance);
    boolean hasMore = false;
    long now = System.nanoTime();
    for (CachedFile file : cached.values()) {
      hasMore |= file.advance(now);
    }
    cached.values().removeIf(CachedFile::closeIfUnused);
    long restNs = hasMore ? 0 : longestNs;
    for (Uplink uplink : uplinks.values()) {
      restNs = uplink.pauseNs() > 0 ? Math.min(restNs, uplink.pauseNs()) : restNs;
    }
    for (int site : List.copyOf(uplinks.keySet())) {
      if (!globals.isLinked(site) && !uplink(site).isIdle()) {
        failRequestsTo(site);
        restNs = 0;
      }
    }
    return restNs;
  }

  void close() {
    cached.values().forEach(CachedFile::close);
    proxy.close();
    reception.close();
    globals.close();
  }

  private void explainStay(String others) {
    hasExplainedStay = true;
    office.say(
        "site %s has ended, and is waiting for site %s, which may need its published files"
            .formatted(sites.name(self), others));
  }

  /** What is not sent fails at the end of the turn, where no cache is in the middle of a step. */
  private void sendTo(int site, FileMessage request) {
    if (globals.isLinked(site)) {
      office.send(endpoints.range(site).first(), request);
    }
  }

  private void failRequestsTo(int site) {
    String state = departures[site] > 0 ? " is gone" : " has not come yet";
    uplink(site).failAll(new Fault(Fault.IO, "site " + sites.name(site) + state));
  }

  private void fromRank(int rank, FileMessage request, Consumer<FileMessage> reply) throws Fault {
    Key key = new Key(request.home(), request.file());
    if (GlobalFiles.takes(request)) {
      globals.fromRank(request, reply);
    } else if (request.op == Op.OPEN || request.op == Op.DELETE) {
      byName(request, reply);
    } else if (key.home() < 0 || key.home() >= sites.count() || Reception.takes(request)) {
      throw new ProtocolException("a file request that no rank may make: " + request.op);
    } else if (key.home() == self) {
      atHome(request, reply);
    } else if (request.op == Op.CLOSE) {
      uplink(key.home()).ask(request, reply);
    } else if (request.op == Op.ATTACH) {
      cached
          .computeIfAbsent(key, unused -> newCache(key, request))
          .attach(rank, news -> office.send(rank, news.home(key.home()).file(key.file())));
      reply.accept(FileMessage.answer());
    } else {
      CachedFile file = cached.get(key);
      if (file == null) {
        throw new ProtocolException("a request for file " + key.file() + ", which is not open");
      }
      file.handle(rank, request, System.nanoTime(), reply);
    }
  }

  private void atHome(FileMessage request, Consumer<FileMessage> reply) {
    switch (request.op) {
      case ATTACH ->
          reply.accept(
              FileMessage.answer().words(names.forRanks(proxy.pathOf(request.file())).toString()));
      case DETACH, EXPECT -> reply.accept(FileMessage.answer());
      default -> proxy.handle(self, request, reply);
    }
  }

  private CachedFile newCache(Key key, FileMessage request) {
    String path = request.word(0);
    IoMode mode = IoMode.named(request.word(1));
    FileTally.Entry entry = tally.of(path, sites.name(key.home()), mode);
    Home home = new Home(uplink(key.home()), key.file(), path, entry);
    return new CachedFile(mode, home, memory, request.value(), request.changes());
  }

  /** A rank gives the name, its current directory, and the program's hints for mode and home. */
  private void byName(FileMessage request, Consumer<FileMessage> reply) throws Fault {
    int home = homeNamed(request.word(3).strip());
    IoMode mode;
    try {
      mode = request.word(2).isEmpty() ? settings.mode() : IoMode.named(request.word(2));
    } catch (IllegalArgumentException e) {
      throw new Fault(Fault.BAD_HINT, "the hint gridspan_io is wrong: " + e.getMessage());
    }
    request.words(names.forProxy(request.word(0), request.word(1)), mode.word());
    if (home != self) {
      uplink(home).ask(request, reply);
    } else if (request.op == Op.OPEN) {
      proxy.handle(self, request, reply);
    } else {
      // The rank may remove any file of its own site by itself.
      reply.accept(FileMessage.answer().value(1));
    }
  }

  private int homeNamed(String name) throws Fault {
    if (name.equals(OWN_SITE)) {
      return self;
    }
    int home = name.isEmpty() ? settings.home() : sites.indexOf(name);
    if (home < 0) {
      throw new Fault(
          Fault.BAD_HINT, "the hint gridspan_home names '" + name + "', which is no site");
    }
    return home;
  }
}
