package io.gridspan.portal.pages;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.servlet.http.HttpSession;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;
import org.springframework.web.servlet.DispatcherServlet;
import org.springframework.web.servlet.FlashMap;
import org.springframework.web.servlet.support.AbstractFlashMapManager;

/**
 * Holds what a form hands to the next page. New tokens and login links are among that, so it stays
 * in memory, and out of the session's store.
 */
@Component(DispatcherServlet.FLASH_MAP_MANAGER_BEAN_NAME)
class OneTimeValues extends AbstractFlashMapManager {
  private final Cache<String, List<FlashMap>> bySession =
      Caffeine.newBuilder().expireAfterWrite(Duration.ofMinutes(3)).maximumSize(10_000).build();

  @Override
  protected @Nullable List<FlashMap> retrieveFlashMaps(HttpServletRequest request) {
    HttpSession session = request.getSession(false);
    return session == null ? null : bySession.getIfPresent(session.getId());
  }

  @Override
  protected void updateFlashMaps(
      List<FlashMap> values, HttpServletRequest request, HttpServletResponse response) {
    bySession.put(request.getSession().getId(), values);
  }
}
