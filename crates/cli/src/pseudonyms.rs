//! Provides the pseudonym key, which is either generated for one command or stored in a key file.

use std::io::{self, Read};
use std::path::Path;

use idokoro_areas::Lang;
use idokoro_report::tr;
use idokoro_schema::IdMode;

use crate::args::OutputArgs;
use crate::disk;
use crate::error::CliError;

/// Returns the id mode that `output` selects, and creates the key file if it does not exist.
pub fn resolve_id_mode(output: &OutputArgs, lang: Lang) -> Result<IdMode, CliError> {
    Ok(match &output.pseudonym_key {
        Some(path) if path.exists() => IdMode::Pseudonyms(read_key(path, lang)?),
        Some(path) => {
            let key = IdMode::generate_key()?;
            disk::write_bytes(path, hex::encode(key) + "\n")?;
            IdMode::Pseudonyms(key)
        }
        None if output.pseudonyms => IdMode::Pseudonyms(IdMode::generate_key()?),
        None => IdMode::Ids,
    })
}

fn read_key(path: &Path, lang: Lang) -> Result<[u8; 32], CliError> {
    let shown = path.display();
    let text = idokoro::open_input(path).and_then(|input| io::read_to_string(input.reader.take(1024)));
    let key = text.ok().and_then(|text| hex::decode(text.trim()).ok()?.try_into().ok());
    key.ok_or_else(|| {
        CliError::Message(tr!(
            lang,
            "{shown} could not be read as a key of 64 hexadecimal digits. Name a file that does not exist to make a new key.",
            "{shown} を16進数64桁の鍵として読めません。新しい鍵を作るには、存在しないファイル名を指定してください。"
        ))
    })
}
