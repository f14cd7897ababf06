//! The error type of the command line.

use idokoro_schema::JobError;

/// The reason that a command ended early.
pub enum CliError {
    /// Loading, running or writing failed.
    Job(JobError),
    /// The command was rejected, with this localized message.
    Message(String),
    /// The reader of standard output closed the pipe. The command exits successfully.
    ClosedPipe,
}

impl<T: Into<JobError>> From<T> for CliError {
    fn from(error: T) -> Self {
        Self::Job(error.into())
    }
}
