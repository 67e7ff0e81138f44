package io.gridspan.core.trace.paje;

import static io.gridspan.core.trace.paje.Field.CONTAINER;
import static io.gridspan.core.trace.paje.Field.END;
import static io.gridspan.core.trace.paje.Field.END_TYPE;
import static io.gridspan.core.trace.paje.Field.KEY;
import static io.gridspan.core.trace.paje.Field.NAME;
import static io.gridspan.core.trace.paje.Field.START;
import static io.gridspan.core.trace.paje.Field.START_TYPE;
import static io.gridspan.core.trace.paje.Field.TIME;
import static io.gridspan.core.trace.paje.Field.TYPE;
import static io.gridspan.core.trace.paje.Field.VALUE;

import io.gridspan.core.Texts;
import io.gridspan.core.trace.text.Flaw;
import java.util.List;

/** The kinds of event, each with the fields that it must have. */
enum Verb {
  DEFINE_CONTAINER_TYPE("PajeDefineContainerType", TYPE, NAME),
  DEFINE_STATE_TYPE("PajeDefineStateType", TYPE, NAME),
  DEFINE_EVENT_TYPE("PajeDefineEventType", TYPE, NAME),
  DEFINE_VARIABLE_TYPE("PajeDefineVariableType", TYPE, NAME),
  DEFINE_LINK_TYPE("PajeDefineLinkType", TYPE, START_TYPE, END_TYPE, NAME),
  DEFINE_VALUE("PajeDefineEntityValue", TYPE, NAME),
  CREATE_CONTAINER("PajeCreateContainer", TIME, TYPE, CONTAINER, NAME),
  DESTROY_CONTAINER("PajeDestroyContainer", TIME, TYPE, NAME),
  NEW_EVENT("PajeNewEvent", TIME, TYPE, CONTAINER, VALUE),
  SET_STATE("PajeSetState", TIME, TYPE, CONTAINER, VALUE),
  PUSH_STATE("PajePushState", TIME, TYPE, CONTAINER, VALUE),
  POP_STATE("PajePopState", TIME, TYPE, CONTAINER),
  RESET_STATE("PajeResetState", TIME, TYPE, CONTAINER),
  SET_VARIABLE("PajeSetVariable", TIME, TYPE, CONTAINER, VALUE),
  ADD_VARIABLE("PajeAddVariable", TIME, TYPE, CONTAINER, VALUE),
  SUB_VARIABLE("PajeSubVariable", TIME, TYPE, CONTAINER, VALUE),
  START_LINK("PajeStartLink", TIME, TYPE, CONTAINER, VALUE, START, KEY),
  END_LINK("PajeEndLink", TIME, TYPE, CONTAINER, VALUE, END, KEY),
  TRACE_FILE("PajeTraceFile", TYPE, CONTAINER);

  final String title;

  @SuppressWarnings("ImmutableEnumChecker")
  final List<Field> required;

  final boolean isTimed;

  Verb(String title, Field... required) {
    this.title = title;
    this.required = List.of(required);
    this.isTimed = required[0] == TIME;
  }

  static Verb called(String word) throws Flaw {
    for (Verb verb : values()) {
      if (verb.title.equalsIgnoreCase(word)) {
        return verb;
      }
    }
    throw new Flaw("Pajé has no event " + Texts.quote(word));
  }
}
