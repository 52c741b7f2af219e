//! `clgl manual`: the man pages and shell completions, made from the arguments themselves.

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::{fs, io};

use clap::{Args, Command, ValueHint};
use clap_complete::Shell;
use clgl_runner::{Error, ErrorKind};

/// Where each shell looks, below `share`.
const COMPLETIONS: [(Shell, &str); 3] = [
    (Shell::Bash, "bash-completion/completions/clgl"),
    (Shell::Fish, "fish/vendor_completions.d/clgl.fish"),
    (Shell::Zsh, "zsh/site-functions/_clgl"),
];

#[derive(Args)]
pub struct Options {
    /// The folder that gets man/man1 and each shell's own folder, such as ~/.local/share
    #[arg(value_hint = ValueHint::DirPath)]
    share: PathBuf,
}

impl Options {
    pub fn main(&self, command: &Command) -> Result<ExitCode, Error> {
        write(visible(command), &self.share).map(|()| ExitCode::SUCCESS).map_err(|cause| {
            let folder = self.share.display();
            Error::new(ErrorKind::File, format!("cannot write into {folder}: {cause}"))
        })
    }
}

/// Without the hidden subcommands, which the completions would offer.
fn visible(command: &Command) -> Command {
    Command::new("clgl")
        .version(env!("CARGO_PKG_VERSION"))
        .about(command.get_about().cloned().unwrap_or_default())
        .args(command.get_arguments())
        .subcommand_required(true)
        .subcommands(command.get_subcommands().filter(|each| !each.is_hide_set()).cloned())
}

fn write(mut command: Command, share: &Path) -> io::Result<()> {
    let pages = share.join("man/man1");
    fs::create_dir_all(&pages)?;
    clap_mangen::generate_to(command.clone(), pages)?;
    for (shell, file) in COMPLETIONS {
        let (mut script, file) = (Vec::new(), share.join(file));
        clap_complete::generate(shell, &mut command, "clgl", &mut script);
        file.parent().map_or(Ok(()), fs::create_dir_all)?;
        fs::write(file, script)?;
    }
    Ok(())
}
