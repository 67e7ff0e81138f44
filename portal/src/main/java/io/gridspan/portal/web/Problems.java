package io.gridspan.portal.web;

import io.gridspan.core.Sizes;
import io.gridspan.portal.common.Refusal;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.stream.Collectors;
import org.apache.coyote.BadRequestException;
import org.hibernate.exception.JDBCConnectionException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.beans.BeanInstantiationException;
import org.springframework.beans.TypeMismatchException;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.dao.DataAccessResourceFailureException;
import org.springframework.dao.DataIntegrityViolationException;
import org.springframework.http.HttpStatus;
import org.springframework.http.converter.HttpMessageNotReadableException;
import org.springframework.transaction.CannotCreateTransactionException;
import org.springframework.validation.BindException;
import org.springframework.web.ErrorResponse;
import org.springframework.web.servlet.resource.NoResourceFoundException;
import org.springframework.web.util.DisconnectedClientHelper;
import tools.jackson.core.JacksonException;
import tools.jackson.core.exc.StreamConstraintsException;
import tools.jackson.databind.exc.MismatchedInputException;
import tools.jackson.databind.exc.UnrecognizedPropertyException;

/** Puts whatever went wrong with a request into words for its sender. */
public final class Problems {
  private static final Logger LOG = LoggerFactory.getLogger(Problems.class);

  private Problems() {}

  /** What the sender cannot mend goes to the log, and is not shown. */
  public static Refusal explain(Throwable error) {
    if (error instanceof Refusal refusal) {
      return refusal;
    }
    if (error instanceof IllegalArgumentException) {
      return Refusal.invalid(String.valueOf(error.getMessage()));
    }
    if (error instanceof HttpMessageNotReadableException) {
      return error.getCause() instanceof JacksonException json
          ? unreadable(json)
          : Refusal.invalid("the request needs a body in JSON");
    }
    if (error instanceof TypeMismatchException e) {
      return Refusal.invalid(
          "'%s' is no valid value for %s".formatted(e.getValue(), e.getPropertyName()));
    }
    if (error instanceof BindException e && e.getFieldError() != null) {
      return Refusal.invalid("the value of " + e.getFieldError().getField() + " is not valid");
    }
    if (error instanceof BeanInstantiationException && error.getCause() != null) {
      return explain(error.getCause());
    }
    if (error instanceof NoResourceFoundException) {
      return Refusal.missing("such page or route");
    }
    if (error instanceof ErrorResponse e) {
      return new Refusal(
          HttpStatus.valueOf(e.getStatusCode().value()), String.valueOf(e.getBody().getDetail()));
    }
    return failure(error);
  }

  private static Refusal failure(Throwable error) {

    String sqlState =
        NestedExceptionUtils.getMostSpecificCause(error) instanceof SQLException e
            ? String.valueOf(e.getSQLState())
            : "";
    if (error instanceof DataIntegrityViolationException || sqlState.matches("2350[35]")) {
      return Refusal.conflict("another request has just changed this; look again, and repeat it");
    }
    if (error instanceof CannotCreateTransactionException
        || error instanceof DataAccessResourceFailureException
        || error instanceof JDBCConnectionException
        || sqlState.matches("(08|40|53|57)...")) {
      LOG.error(
          "the database fails: {}", NestedExceptionUtils.getMostSpecificCause(error).toString());
      return new Refusal(
          HttpStatus.SERVICE_UNAVAILABLE, "the portal's database is not available; try again soon");
    }
    // After the database, whose broken connections look the same.
    if (error instanceof BadRequestException
        || DisconnectedClientHelper.isClientDisconnectedException(error)) {
      return Refusal.invalid("the request was cut short");
    }
    LOG.error("a request failed", error);
    return new Refusal(
        HttpStatus.INTERNAL_SERVER_ERROR, "the portal has a fault; its log has the details");
  }

  private static Refusal unreadable(JacksonException error) {
    if (error.getCause() instanceof IllegalArgumentException cause) {
      return explain(cause);
    }
    if (error instanceof StreamConstraintsException) {
      return Refusal.tooLarge(
          "JSON may have %s, nested %d deep"
              .formatted(Sizes.format(JsonSetup.MAX_BYTES), JsonSetup.MAX_DEPTH));
    }
    if (error instanceof UnrecognizedPropertyException e) {
      return Refusal.invalid(
          "there is no field '%s'; the fields here are %s"
              .formatted(e.getPropertyName(), e.getKnownPropertyIds()));
    }
    String field =
        error.getPath().stream()
            .map(
                step ->
                    step.getPropertyName() == null
                        ? "[" + step.getIndex() + "]"
                        : "." + step.getPropertyName())
            .collect(Collectors.joining())
            .replaceFirst("^\\.", "");
    if (error instanceof MismatchedInputException e) {
      Class<?> type = e.getTargetType();
      return Refusal.invalid(
          (field.isEmpty() ? "the body" : "the field " + field)
              + (type != null && type.isEnum()
                  ? " must be one of " + Arrays.toString(type.getEnumConstants())
                  : " has a value of the wrong type"));
    }
    return Refusal.invalid("the body is not valid JSON: " + error.getOriginalMessage());
  }
}
