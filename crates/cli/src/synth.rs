//! Implements `idokoro synth`, which writes synthetic input files.

use std::fmt::{self, Display};
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use idokoro_areas::Atlas;
use idokoro_engine::synth::{Dump, Network, PostSettings, Settings, generate_posts};
use idokoro_formats::times::format_japan_time;
use idokoro_pipeline::{DUMP_HEADER, format_dump_rows};
use idokoro_report::number::format_count;
use idokoro_report::tr;
use idokoro_schema::{JobError, SYNTHETIC_MARK};
use serde_json::json;

use crate::console::Console;
use crate::disk;
use crate::error::CliError;

/// Writes edges and labels to `output_directory`, and also posts and a dump if `post_settings` is set.
pub async fn run_synth(
    output_directory: &Path,
    settings: Settings,
    post_settings: Option<PostSettings>,
    console: &Console,
) -> Result<(), CliError> {
    let lang = console.lang;
    settings.validate_values()?;
    post_settings.iter().try_for_each(|posts| posts.validate_values(settings.users))?;
    let [edges, labels, posts, dump] =
        ["edges.tsv", "labels.tsv", "posts.tsv", "dump.tsv"].map(|name| output_directory.join(name));
    let output_paths: Vec<_> =
        [&edges, &labels].into_iter().chain(post_settings.iter().flat_map(|_| [&posts, &dump])).collect();
    // Real data commonly has the same file names, and must not be overwritten.
    if let Some(real) = output_paths.iter().find(|path| has_non_synthetic_data(path)) {
        let real = real.display();
        return Err(CliError::Message(tr!(
            lang,
            "{real} exists and is not synthetic. Choose another folder.",
            "{real} は既に存在し、合成データではありません。別のフォルダーを指定してください。"
        )));
    }
    disk::create_directory(output_directory)?;
    output_paths.into_iter().try_for_each(|path| disk::check_writable(path))?;

    let (network, japan) = (Network::generate_graph(&settings, console).await?, Atlas::get_japan());
    let homes = network.iter_labels().map(|(user, home)| TabSeparatedPair([user, &japan.table()[home].code]));
    write_rows(&labels, &json!(settings), "user\tarea", homes)?;
    write_rows(&edges, &json!(settings), "source\ttarget", network.iter_edges().map(TabSeparatedPair))?;
    if let Some(post_settings) = post_settings {
        let generated_posts = generate_posts(&network, &post_settings, settings.seed, console).await?;
        let rows = (1..).zip(generated_posts).map(|(id, post): (u32, _)| {
            let area = if post.is_geotagged { &japan.table()[post.area].code } else { "" };
            [&id.to_string(), post.author, &format_japan_time(post.time), area, &post.text].join("\t")
        });
        write_rows(&posts, &json!([settings, post_settings]), "post\tuser\ttime\tarea\ttext", rows)?;
        let (users, posts) = (Dump::new(&network, settings.seed), post_settings.posts);
        write_rows(
            &dump,
            &json!([settings, { "posts": posts }]),
            DUMP_HEADER,
            format_dump_rows(&users, posts),
        )?;
    }
    let (users, follows, directory) =
        (format_count(network.ids.len()), format_count(network.follows.len()), output_directory.display());
    console.print_message(&tr!(
        lang,
        "Wrote {users} synthetic users and {follows} follows to {directory}.",
        "合成ユーザー{users}人とフォロー{follows}件を {directory} に書き出しました。"
    ));
    Ok(())
}

fn has_non_synthetic_data(path: &Path) -> bool {
    idokoro::open_input(path).is_ok_and(|input| {
        let first_line = BufReader::new(input.reader.take(1024)).lines().next();
        !matches!(first_line, Some(Ok(line)) if line.contains(SYNTHETIC_MARK))
    })
}

struct TabSeparatedPair<'a>([&'a str; 2]);

impl Display for TabSeparatedPair<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}\t{}", self.0[0], self.0[1])
    }
}

fn write_rows(
    path: &Path,
    settings: &serde_json::Value,
    header: &str,
    mut rows: impl Iterator<Item = impl Display>,
) -> Result<(), JobError> {
    let mut write = |out: &mut dyn io::Write| {
        writeln!(out, "# {SYNTHETIC_MARK}: {}\n{header}", settings.to_string().replace('"', ""))?;
        rows.try_for_each(|row| writeln!(out, "{row}"))
    };
    disk::write_file(path, |out| write(out).map_err(JobError::from_write_error))
}
