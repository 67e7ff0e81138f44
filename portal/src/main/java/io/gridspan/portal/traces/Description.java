package io.gridspan.portal.traces;

import io.gridspan.core.trace.metadata.Layer;
import io.gridspan.core.trace.metadata.Metadata;
import io.gridspan.core.trace.metadata.Spelling;
import io.gridspan.portal.common.StoredJson;
import jakarta.persistence.Entity;
import jakarta.persistence.EnumType;
import jakarta.persistence.Enumerated;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import org.hibernate.annotations.Formula;

/** A system or an application, saved for later uploads. */
@Entity
@Table(name = "descriptions")
class Description {
  @Id
  @GeneratedValue(strategy = GenerationType.IDENTITY)
  long id;

  long ownerId;

  @Formula("(select u.name from users u where u.id = owner_id)")
  String owner = "";

  @Enumerated(EnumType.STRING)
  Layer layer = Layer.SYSTEM;

  String foldedName = "";
  boolean shared;
  String fieldsJson = "{}";

  Metadata fields() {
    return Metadata.of(StoredJson.readTexts(fieldsJson));
  }

  void set(Metadata fields) {
    foldedName = Spelling.fold(fields.get(layer.nameField()));
    fieldsJson = StoredJson.write(fields.asMap());
  }

  Descriptions.View view() {
    Metadata fields = fields();
    return new Descriptions.View(
        id, layer, fields.get(layer.nameField()), owner, shared, fields.asMap());
  }
}
