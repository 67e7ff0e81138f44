package io.gridspan.core.trace.text;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;

/**
 * Numbers names in the order they come, and finds them again without making a string. A name
 * belongs to a scope, as a thread's does to its process.
 */
public final class Names {
  /** Random, so that no file can be made whose names all collide. */
  private final long seed = ThreadLocalRandom.current().nextLong();

  private final String things;
  private final int limit;
  private final NameBudget budget;
  private final List<String> names = new ArrayList<>();
  private int[] scopes = new int[8];
  private int[] hashes = new int[8];

  /** Each holds a name's number plus one, or 0. */
  private int[] slots = new int[16];

  public Names(String things, int limit, NameBudget budget) {
    this.things = things;
    this.limit = limit;
    this.budget = budget;
  }

  public int size() {
    return names.size();
  }

  public String name(int number) {
    return names.get(number);
  }

  public int scope(int number) {
    return scopes[number];
  }

  /** The name's number, or -1. */
  public int find(int scope, char[] text, int from, int to) {
    int hash = hash(scope, text, from, to);
    int mask = slots.length - 1;
    for (int slot = hash & mask; slots[slot] != 0; slot = (slot + 1) & mask) {
      int number = slots[slot] - 1;
      if (hashes[number] == hash && scopes[number] == scope && is(number, text, from, to)) {
        return number;
      }
    }
    return -1;
  }

  /** The name's number, which is the next if the name is new. */
  public int number(int scope, char[] text, int from, int to) throws Flaw {
    int number = find(scope, text, from, to);
    if (number >= 0) {
      return number;
    }
    number = names.size();
    if (number == limit) {
      throw Flaw.tooMany(things, limit);
    }
    budget.spend(to - from);
    if (number == scopes.length) {
      grow();
    }
    names.add(new String(text, from, to - from));
    scopes[number] = scope;
    hashes[number] = hash(scope, text, from, to);
    place(number);
    return number;
  }

  public int number(int scope, String name) throws Flaw {
    return number(scope, name.toCharArray(), 0, name.length());
  }

  private boolean is(int number, char[] text, int from, int to) {
    String name = names.get(number);
    if (name.length() != to - from) {
      return false;
    }
    for (int i = from; i < to; i++) {
      if (name.charAt(i - from) != text[i]) {
        return false;
      }
    }
    return true;
  }

  private int hash(int scope, char[] text, int from, int to) {
    return (int) Fingerprint.of(seed + scope, text, from, to);
  }

  private void grow() {
    scopes = Arrays.copyOf(scopes, 2 * scopes.length);
    hashes = Arrays.copyOf(hashes, scopes.length);
    slots = new int[2 * scopes.length];
    for (int number = 0; number < names.size(); number++) {
      place(number);
    }
  }

  private void place(int number) {
    int slot = hashes[number] & (slots.length - 1);
    while (slots[slot] != 0) {
      slot = (slot + 1) & (slots.length - 1);
    }
    slots[slot] = number + 1;
  }
}
