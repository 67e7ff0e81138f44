package io.gridspan.agents.cli;

import io.gridspan.core.api.InvitationView;
import java.io.IOException;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code gridspan invite}. */
@Command(name = "invite", description = "Prints the link by which guests join an elastic job.")
@SuppressWarnings("NullAway.Init") // Picocli fills the fields in.
final class InviteCommand extends ClientCommand {
  @Parameters(index = "0", paramLabel = "JOB", description = JOB)
  private String job;

  @Option(names = "--list", description = "Also offer the job to every account of the portal.")
  private boolean list;

  @Option(names = "--unlist", description = "Take that offer back; the link stays valid.")
  private boolean unlist;

  @Option(names = "--revoke", description = "Void the link. Guests that are attached stay.")
  private boolean revoke;

  @Override
  int run() throws IOException {
    long id = jobId(job);
    if (Stream.of(list, unlist, revoke).filter(given -> given).count() > 1) {
      throw wrongCall("give only one of --list, --unlist and --revoke");
    }
    if (revoke) {
      connect().revokeInvitation(id);
      return 0;
    }
    InvitationView invitation =
        connect().invite(id, new InvitationView.Request((list || unlist) ? list : null));
    terminal.print(invitation.url());
    if (!invitation.warning().isEmpty()) {
      terminal.say(invitation.warning());
    }
    return 0;
  }
}
