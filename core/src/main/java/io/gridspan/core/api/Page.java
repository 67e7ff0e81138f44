package io.gridspan.core.api;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A part of a list.
 *
 * @param next the cursor for the part after this one; absent at the end
 */
public record Page<T>(List<T> items, @Nullable Long next) {}
