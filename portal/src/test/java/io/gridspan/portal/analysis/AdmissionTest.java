package io.gridspan.portal.analysis;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;

class AdmissionTest {
  @Test
  void oneUserLeavesRoomForOthersAndAnEndMakesRoom() {
    Admission admission = new Admission("exports", 3, 2);
    admission.enter(7);
    admission.enter(7);
    assertThatThrownBy(() -> admission.enter(7)).hasMessageContaining("you have 2 exports");
    admission.enter(1);
    assertThatThrownBy(() -> admission.enter(1)).hasMessageContaining("busy");
    admission.leave(7);
    admission.enter(7);
    assertThatThrownBy(() -> admission.enter(7)).hasMessageContaining("you have 2 exports");
  }
}
